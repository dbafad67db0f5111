package org.jmca.ptl.thread;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.spi.ptl.ThreadLauncher;

/** Links a rank that is a thread to the launcher in its own JVM. */
@McaComponent(framework = "ptl", name = "thread", priority = 100)
public final class ThreadComponent implements PtlComponent {
  @Override
  public Offer<PtlModule> query(PtlContext context) {
    ThreadLauncher launcher = context.launcher(ThreadLauncher.class);
    return launcher == null
        ? Offer.decline("the rank was not started as a thread")
        : Offer.of(new ThreadModule(launcher));
  }
}
