package org.jmca.osc.sm;

import java.nio.file.Path;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;

/** Puts an allocated or shared window in memory that all its members map. */
@McaComponent(framework = "osc", name = "sm", priority = 100)
public final class SmComponent implements OscComponent {
  private static final Param<String> BACKING_DIRECTORY =
      Param.string(
              "backing_directory", "/dev/shm", "The file system that windows' memory comes from.")
          .level(3);

  public SmComponent() {}

  @Override
  public Offer<OscModule> query(OscContext context) {
    if (!context.flavor().allocates()) {
      return Offer.decline("the program's own memory cannot be shared");
    }
    if (!context.comm().local().stream().allMatch(peer -> context.rank().peer(peer).sameHost())) {
      return Offer.decline("the members are on several hosts");
    }
    return Offer.of(new SmModule(context, Path.of(context.get(BACKING_DIRECTORY))));
  }
}
