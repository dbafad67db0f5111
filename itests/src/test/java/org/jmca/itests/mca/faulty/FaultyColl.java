package org.jmca.itests.mca.faulty;

import org.jmca.base.Context;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** Throws in the phase that its parameter names, or leaks a pool's item. */
@McaComponent(framework = "coll", name = "faulty", priority = 99)
public final class FaultyColl implements CollComponent {
  private static final Param<String> PHASE = Param.string("phase", "", "Where to fail.");
  private String phase = "";

  private void reach(String now) {
    if (phase.equals(now)) {
      throw new IllegalStateException("planned failure");
    }
  }

  @Override
  public void register(Context context) {
    phase = context.get(PHASE);
    reach("register");
  }

  @Override
  public void open(Context context) {
    reach("open");
    if (phase.equals("leak")) {
      context.pool("scraps", Object::new, _ -> {}).take();
    }
  }

  @Override
  public Offer<CollModule> query(CollContext context) {
    reach("query");
    return Offer.decline("it has no functions");
  }

  @Override
  public void close() {
    reach("close");
  }
}
