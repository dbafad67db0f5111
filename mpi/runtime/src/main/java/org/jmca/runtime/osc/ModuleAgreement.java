package org.jmca.runtime.osc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jmca.base.Log;
import org.jmca.base.McaException;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.route.Card;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscModule;
import org.jspecify.annotations.Nullable;

/** Brings all members of a new window to one component, or to one error. */
final class ModuleAgreement {
  /** Begins a member's answer if it has failed. */
  private static final String FAILED = "\0";

  @FunctionalInterface
  private interface Step {
    String run() throws IOException;
  }

  private final WindowMembers members;
  private final Selection<OscModule> offers;
  private final Log log;
  private final List<String> failures = new ArrayList<>();

  ModuleAgreement(WindowMembers members, Selection<OscModule> offers, Log log) {
    this.members = members;
    this.offers = offers;
    this.log = log;
  }

  /**
   * Leaves one module open.
   *
   * @param adopt takes a connected module, before any other member can use it
   */
  Selected<OscModule> make(Flavor flavor, Consumer<Selected<OscModule>> adopt) {
    List<Selected<OscModule>> own = List.copyOf(offers.modules());
    List<String> protocols = own.stream().map(ModuleAgreement::protocol).toList();
    List<List<String>> all =
        members.exchange(String.join("\n", protocols)).stream()
            .map(text -> text.lines().toList())
            .toList();
    String explanation = offers.explain();
    for (String protocol : all.getFirst()) {
      if (all.stream().allMatch(offered -> offered.contains(protocol))) {
        Selected<OscModule> candidate = own.get(protocols.indexOf(protocol));
        if (works(candidate, adopt)) {
          settleOn(candidate);
          return candidate;
        }
        candidate.reject(failures.getLast());
      }
    }
    throw nothingServes(flavor, all, explanation);
  }

  private boolean works(Selected<OscModule> candidate, Consumer<Selected<OscModule>> adopt) {
    List<String> addresses = everywhere(candidate, () -> candidate.module().prepare());
    if (addresses == null) {
      return false;
    }
    Step connect =
        () -> {
          candidate.module().connect(addresses);
          adopt.accept(candidate);
          return "";
        };
    return everywhere(candidate, connect) != null;
  }

  /** Every member's result, or null if one has failed. */
  private @Nullable List<String> everywhere(Selected<OscModule> candidate, Step step) {
    String own;
    try {
      own = step.run();
    } catch (IOException | McaException | MpiError failure) {
      own = FAILED + failure.getMessage();
    } catch (RuntimeException broken) {
      own = FAILED + broken;
    }
    List<String> answers = members.exchange(own);
    for (String answer : answers) {
      if (answer.startsWith(FAILED)) {
        failures.add(candidate.instance().identity() + " failed: " + answer.substring(1));
        return null;
      }
    }
    return answers;
  }

  private void settleOn(Selected<OscModule> winner) {
    String name = winner.instance().identity().toString();
    for (Selected<OscModule> other : List.copyOf(offers.modules())) {
      if (other != winner) {
        other.reject("the members agreed on " + name);
      }
    }
    // It names no rank and no window, so that the job gives it once.
    failures.forEach(
        failure -> log.warn(failure + "; windows use " + name + " where that happens"));
  }

  private MpiError nothingServes(Flavor flavor, List<List<String>> all, String explanation) {
    String why = String.join("; ", failures);
    if (failures.isEmpty()) {
      why =
          all.stream()
              .distinct()
              .map(offered -> "rank " + all.indexOf(offered) + " offers " + offered)
              .collect(Collectors.joining(", ", "", "\n" + explanation));
    }
    ErrorClass kind =
        flavor == Flavor.SHARED
            ? ErrorClass.RMA_SHARED
            : failures.isEmpty() ? ErrorClass.WIN : ErrorClass.NO_MEM;
    return new MpiError(
        kind,
        "no osc component serves the new %s window on all its members: %s"
            .formatted(flavor.name().toLowerCase(Locale.ROOT), why));
  }

  private static String protocol(Selected<OscModule> offer) {
    return Card.protocol(offer.instance().identity());
  }
}
