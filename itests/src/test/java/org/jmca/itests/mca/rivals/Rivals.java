package org.jmca.itests.mca.rivals;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.itests.mca.lamp.Lamp;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.HookModule;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.io.IoContext;
import org.jmca.spi.io.IoModule;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlContext;
import org.jmca.spi.ptl.PtlModule;

/** A component for each framework that outranks those that ship. It has no module of its own. */
public final class Rivals {
  private Rivals() {}

  @McaComponent(framework = "btl", name = "rival", priority = 9999)
  public static final class Btl implements BtlComponent {
    @Override
    public Offer<BtlModule> query(BtlContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "pml", name = "rival", priority = 9999)
  public static final class Pml implements PmlComponent {
    @Override
    public Offer<PmlModule> query(PmlContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "coll", name = "rival", priority = 9999)
  public static final class Coll implements CollComponent {
    @Override
    public Offer<CollModule> query(CollContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "ptl", name = "rival", priority = 9999)
  public static final class Ptl implements PtlComponent {
    @Override
    public Offer<PtlModule> query(PtlContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "osc", name = "rival", priority = 9999)
  public static final class Osc implements OscComponent {
    @Override
    public Offer<OscModule> query(OscContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "io", name = "rival", priority = 9999)
  public static final class Io implements IoComponent {
    @Override
    public Offer<IoModule> query(IoContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "hook", name = "rival", priority = 9999)
  public static final class Hook implements HookComponent {
    @Override
    public Offer<HookModule> query(HookContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "plm", name = "rival", priority = 9999)
  public static final class Plm implements PlmComponent {
    @Override
    public Offer<PlmModule> query(PlmContext context) {
      return Offer.decline("a test");
    }
  }

  @McaComponent(framework = "lamp", name = "rival", priority = 9999)
  public static final class Torch implements Lamp {}

  /** That framework ships none. */
  @McaComponent(framework = "lamp", name = "candle")
  public static final class Candle implements Lamp {}
}
