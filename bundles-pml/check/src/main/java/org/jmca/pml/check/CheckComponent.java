package org.jmca.pml.check;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;

/** Wraps the pml, and reports wrong use of messages, requests and handles with source lines. */
@McaComponent(framework = "pml", name = "check", priority = 90)
public final class CheckComponent implements PmlComponent {
  private static final Param<Boolean> ENABLE =
      Param.bool("enable", false, "Check messages, requests and handles, as --check does.")
          .settable();
  private static final Param<Boolean> SYNCHRONOUS =
      Param.bool(
              "synchronous",
              false,
              "While checking, make every standard send wait for its receive, so that a program"
                  + " that relies on buffering deadlocks.")
          .settable();
  private static final Param<Boolean> HANDLES =
      Param.bool("handles", true, "While checking, warn of handles that Finalize finds unfreed.")
          .settable();

  public CheckComponent() {}

  @Override
  public Offer<PmlModule> query(PmlContext context) {
    if (!context.get(ENABLE)) {
      return Offer.decline("pml_check_enable is not set");
    }
    boolean synchronous = context.get(SYNCHRONOUS);
    boolean handles = context.get(HANDLES);
    return Offer.wrapping(inner -> new CheckModule(inner, context, synchronous, handles));
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
