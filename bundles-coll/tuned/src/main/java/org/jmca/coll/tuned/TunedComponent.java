package org.jmca.coll.tuned;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.base.Setting;
import org.jmca.spi.Communicator;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jspecify.annotations.Nullable;

/** The well-known algorithms, chosen by the sizes of the communicator and the message. */
@McaComponent(framework = "coll", name = "tuned", priority = 30)
public final class TunedComponent implements CollComponent {
  // Above coll/sm, which would otherwise take the calls that the user has chosen algorithms for.
  private static final int PRIORITY_WHEN_DYNAMIC = 33;

  private static final Param<Boolean> DYNAMIC =
      Param.bool("use_dynamic_rules", false, "Whether forced algorithms and the rules file apply.")
          .level(5)
          .settable();
  private static final Param<String> RULES_FILE =
      Param.string("dynamic_rules_filename", "", "A file of rules that choose algorithms by size.")
          .level(5)
          .settable();

  private final List<ForcingParams> forcings = new ArrayList<>();
  private final Counter[][] uses = new Counter[TunedFunction.ALL.size()][Algorithm.values().length];

  // Read once, so that editing the file cannot make ranks disagree. Setting its name reads it anew.
  private volatile @Nullable Rules rules;

  public TunedComponent() {}

  @Override
  public void register(Context context) {
    for (TunedFunction function : TunedFunction.ALL) {
      ForcingParams forcing = new ForcingParams(function);
      forcing.read(context);
      forcings.add(forcing);
      for (Algorithm algorithm : function.algorithms.subList(1, function.algorithms.size())) {
        String name = String.join("_", function.label(), algorithm.lowerCase(), "calls");
        uses[function.ordinal()][algorithm.ordinal()] =
            context.counter(name, "Calls that this algorithm has served.");
      }
    }
  }

  @Override
  public void open(Context context) {
    context.onChange(RULES_FILE, _ -> rules = null);
    if (isDynamic(context)) {
      rules = RulesFile.read(context.get(RULES_FILE));
    } else if (!context.get(RULES_FILE).isEmpty() || !forced(context).isEmpty()) {
      context
          .log()
          .warn("forced algorithms and rules files need coll_tuned_use_dynamic_rules to be true");
    }
  }

  @Override
  public Offer<CollModule> query(CollContext context) {
    Communicator comm = context.comm();
    if (comm.isInter() || comm.size() == 1) {
      return Offer.decline(comm.isInter() ? "it is an intercommunicator" : "it has one rank");
    }
    if (!isDynamic(context)) {
      Map<TunedFunction, Choice> none = new EnumMap<>(TunedFunction.class);
      return Offer.of(new TunedModule(comm, none, Rules.NONE.forSize(comm.size()), uses));
    }
    Rules current = rules;
    if (current == null) {
      current = RulesFile.read(context.get(RULES_FILE));
      rules = current;
    }
    CollModule module = new TunedModule(comm, forced(context), current.forSize(comm.size()), uses);
    return Offer.of(module, PRIORITY_WHEN_DYNAMIC);
  }

  /** An operator who forces an algorithm in a running job means it, unless rules are turned off. */
  private boolean isDynamic(Context context) {
    Setting<Boolean> dynamic = context.setting(DYNAMIC);
    if (!dynamic.isDefault()) {
      return dynamic.get();
    }
    Setting<String> file = context.setting(RULES_FILE);
    boolean written = file.isWritten() && !file.get().isEmpty();
    for (ForcingParams forcing : forcings) {
      written |= forcing.isWritten(context);
    }
    return written;
  }

  private Map<TunedFunction, Choice> forced(Context context) {
    Map<TunedFunction, Choice> forced = new EnumMap<>(TunedFunction.class);
    for (ForcingParams forcing : forcings) {
      Choice choice = forcing.read(context);
      if (choice.algorithm() != Algorithm.IGNORE) {
        forced.put(forcing.function(), choice);
      }
    }
    return forced;
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
