package example.chain;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** Broadcasts along a chain of ranks. */
@McaComponent(framework = "coll", name = "chain", priority = 50)
public final class ChainComponent implements CollComponent {
  private static final Param<Long> MIN_BYTES =
      Param.bytes("min_bytes", "0", "Shorter broadcasts go to the next component.").settable();

  @Override
  public Offer<CollModule> query(CollContext context) {
    if (context.comm().isInter()) {
      return Offer.decline("it serves intracommunicators only");
    }
    return Offer.of(new ChainModule(context.get(MIN_BYTES), context.log()));
  }
}
