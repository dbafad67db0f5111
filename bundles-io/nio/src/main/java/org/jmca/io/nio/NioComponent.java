package org.jmca.io.nio;

import org.jmca.base.Context;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.io.IoContext;
import org.jmca.spi.io.IoModule;

/** Serves any file that the JDK can open, and joins the small pieces of a collective access. */
@McaComponent(framework = "io", name = "nio", priority = 30)
public final class NioComponent implements IoComponent {
  private static final Param<Long> BUFFER_SIZE =
      Param.bytes(
              "buffer_size",
              "1m",
              "Most bytes of a file that one rank aggregates at a time in a collective call. The"
                  + " rank keeps three buffers of this size for the file.")
          .range(NioModule.LEAST_WINDOW, 1 << 29)
          .settable()
          .level(4);

  private static final Param<Locking> LOCKING =
      Param.choice(
              "locking",
              Locking.AUTO,
              "Which files have the byte range of each access locked; auto means those on NFS."
                  + " Without locks, hosts that write one file there lose each other's bytes.")
          .settable()
          .level(4);

  public NioComponent() {}

  @Override
  public void register(Context context) {
    Traffic.of(context);
  }

  @Override
  public Offer<IoModule> query(IoContext context) {
    return Offer.of(
        new NioModule(context, context.get(BUFFER_SIZE).intValue(), context.get(LOCKING)));
  }
}
