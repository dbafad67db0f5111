package org.jmca.coll.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jmca.base.Log;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.datatype.Contents;

/** Compares members' calls, and ends the job at the first difference that MPI forbids. */
final class CallComparison {
  /**
   * A member with its description. {@code rank} counts in its group, and {@code peer} in the job.
   */
  record Witness(int rank, int peer, CallDescription says) {}

  /** What a member sends or receives. */
  record Amount(Witness witness, String verb, Contents contents) {}

  private final RankView rank;
  private final Communicator comm;
  private final Log log;
  private boolean warned;

  CallComparison(RankView rank, Communicator comm, Log log) {
    this.rank = rank;
    this.comm = comm;
    this.log = log;
  }

  Witness self(CallDescription own) {
    return new Witness(comm.rank(), rank.self().index(), own);
  }

  Witness remote(int member, CallDescription description) {
    return new Witness(member, comm.remote().peer(member), description);
  }

  void compareCalls(Witness self, List<Witness> others, boolean withAmounts) {
    List<Witness> all = Stream.concat(Stream.of(self), others.stream()).toList();
    requireSame(all, ErrorClass.OTHER, "collectives", CallComparison::function);
    if (comm.isInter() && self.says.collective().hasRoot()) {
      compareRootsOfTwoGroups(self, others);
    } else {
      requireSame(all, ErrorClass.ROOT, "roots", CallComparison::root);
    }
    compareOperations(all.stream().filter(one -> !one.says.op().isEmpty()).toList());
    if (withAmounts) {
      compareCounts(self, others);
      compareAll(amounts(all));
    }
  }

  void compareAmounts(Amount one, Amount other) {
    Contents these = one.contents;
    Contents those = other.contents;
    if (these.agreesWith(those)) {
      return;
    }
    boolean sameLength = these.bytes() == those.bytes();
    throw mistake(
        sameLength ? ErrorClass.TYPE : ErrorClass.COUNT,
        sameLength
            ? "type signatures"
            : unit(these).equals(unit(those)) ? "counts" : "counts or type signatures",
        line(one.witness, one.verb + " " + these),
        line(other.witness, other.verb + " " + those));
  }

  private void compareRootsOfTwoGroups(Witness self, List<Witness> others) {
    int own = self.says.root();
    for (Witness other : others) {
      int theirs = other.says.root();
      boolean agree =
          own >= 0
              ? theirs == (other.rank == own ? Communicator.ROOT : Communicator.PROC_NULL)
              : theirs >= 0 && (theirs == 0) == (own == Communicator.ROOT);
      if (!agree) {
        throw mistake(
            ErrorClass.ROOT, "roots", line(self, root(self.says)), line(other, root(other.says)));
      }
    }
    if (own < 0) {
      requireSame(others, ErrorClass.ROOT, "roots", CallComparison::root);
    }
  }

  /** Two classes of the user's may well compute the same, so they only earn a warning. */
  private void compareOperations(List<Witness> reducing) {
    for (Witness other : reducing) {
      Witness first = reducing.getFirst();
      if (!other.says.op().equals(first.says.op())) {
        String one = line(first, "reduces with " + first.says.op());
        String two = line(other, "reduces with " + other.says.op());
        if (!first.says.userOp() || !other.says.userOp()) {
          throw mistake(ErrorClass.OP, "operations", one, two);
        }
        if (!warned) {
          warned = true;
          log.warn(report("operations", one, two));
        }
      }
    }
  }

  private void compareCounts(Witness self, List<Witness> others) {
    Contents own = self.says.counts();
    for (Witness other : others) {
      Contents theirs = other.says.counts();
      if (own != null && theirs != null && !own.agreesWith(theirs)) {
        throw mistake(
            ErrorClass.COUNT, "counts", line(self, "gives " + own), line(other, "gives " + theirs));
      }
    }
  }

  private static List<Amount> amounts(List<Witness> all) {
    List<Amount> amounts = new ArrayList<>();
    for (Witness one : all) {
      if (one.says.sends() != null) {
        amounts.add(new Amount(one, "sends", one.says.sends()));
      }
      if (one.says.receives() != null && one.says.counts() == null) {
        amounts.add(new Amount(one, "receives", one.says.receives()));
      }
    }
    return amounts;
  }

  private void compareAll(List<Amount> amounts) {
    // Plain bytes agree with anything, so they are no yardstick.
    Amount yardstick =
        Stream.concat(amounts.stream().filter(one -> one.contents.isTyped()), amounts.stream())
            .findFirst()
            .orElse(null);
    if (yardstick != null) {
      amounts.forEach(one -> compareAmounts(yardstick, one));
    }
  }

  private void requireSame(
      List<Witness> all,
      ErrorClass errorClass,
      String what,
      Function<CallDescription, String> aspect) {
    Witness first = all.getFirst();
    String expected = aspect.apply(first.says);
    for (Witness other : all) {
      String found = aspect.apply(other.says);
      if (!found.equals(expected)) {
        throw mistake(errorClass, what, line(first, expected), line(other, found));
      }
    }
  }

  private static String function(CallDescription description) {
    return switch (description.form()) {
      case BLOCKING -> "calls " + description.collective();
      case NON_BLOCKING -> "calls a non-blocking " + description.collective();
      case PERSISTENT -> "starts a persistent " + description.collective();
    };
  }

  private static String root(CallDescription description) {
    return switch (description.root()) {
      case Communicator.ROOT -> "gives root MPI.ROOT";
      case Communicator.PROC_NULL -> "gives root MPI.PROC_NULL";
      default -> "gives root " + description.root();
    };
  }

  private static String unit(Contents contents) {
    return contents.text().substring(contents.text().indexOf(' ') + 1);
  }

  private String line(Witness witness, String deed) {
    String inGroup = witness.rank == witness.peer ? "" : " (" + witness.rank + " in its group)";
    return "\n  " + rank.peer(witness.peer) + inGroup + " " + deed + " in " + witness.says.origin();
  }

  private String report(String what, String one, String other) {
    return "a collective on " + comm + " has different " + what + one + other;
  }

  private MpiError mistake(ErrorClass errorClass, String what, String one, String other) {
    MpiError mistake = new MpiError(errorClass, report(what, one, other));
    rank.abort(mistake);
    return mistake;
  }
}
