package org.jmca.coll.ftagree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jmca.spi.coll.Agreement;
import org.jmca.spi.coll.Vote;

/**
 * One agreement, in which the caller chooses what happens next. A dead member's messages may arrive
 * or not, and each member learns of each death at a time of its own.
 */
final class Model {
  enum Kind {
    BEGIN,
    DELIVER,
    NOTICE,
    DIE
  }

  /** What happens to a member. {@code other} is the sender, or the one whose death it notices. */
  record Event(Kind kind, int member, int other) {}

  private final class Member implements Agreement.Group {
    final int rank;
    final BitSet noticed = new BitSet();
    final List<ArrayDeque<byte[]>> inbox = new ArrayList<>();
    final StringBuilder history = new StringBuilder();
    Agreement agreement;
    Vote own;
    Vote decision;

    Member(int rank, int size) {
      this.rank = rank;
      IntStream.range(0, size).forEach(_ -> inbox.add(new ArrayDeque<>()));
    }

    @Override
    public int rank() {
      return rank;
    }

    @Override
    public int size() {
      return members.size();
    }

    @Override
    public boolean hasFailed(int member) {
      return noticed.get(member);
    }

    @Override
    public void send(int member, byte[] message) {
      messages++;
      members.get(member).inbox.get(rank).add(message);
    }
  }

  private final List<Member> members = new ArrayList<>();
  private final BitSet dead = new BitSet();
  private final int mostDeaths;
  private int messages;

  Model(int size, int mostDeaths) {
    this.mostDeaths = mostDeaths;
    IntStream.range(0, size).forEach(rank -> members.add(new Member(rank, size)));
  }

  int messages() {
    return messages;
  }

  /** Members are deterministic, so what each has been told is the whole state. */
  String state() {
    return members.stream().map(member -> member.history).collect(Collectors.joining("|")) + dead;
  }

  List<Event> possible() {
    List<Event> events = new ArrayList<>();
    for (Member member : living()) {
      if (dead.cardinality() < mostDeaths) {
        events.add(new Event(Kind.DIE, member.rank, 0));
      }
      if (member.agreement == null) {
        events.add(new Event(Kind.BEGIN, member.rank, 0));
      }
      for (int other = 0; other < members.size() && member.decision == null; other++) {
        if (dead.get(other) && !member.noticed.get(other)) {
          events.add(new Event(Kind.NOTICE, member.rank, other));
        }
        if (member.agreement != null && !member.inbox.get(other).isEmpty()) {
          events.add(new Event(Kind.DELIVER, member.rank, other));
        }
      }
    }
    return events;
  }

  void apply(Event event) {
    Member member = members.get(event.member());
    switch (event.kind()) {
      case DIE -> dead.set(member.rank);
      case NOTICE -> member.noticed.set(event.other());
      case DELIVER ->
          member.agreement.receive(event.other(), member.inbox.get(event.other()).remove());
      case BEGIN -> {
        BitSet known = (BitSet) member.noticed.clone();
        member.own = new Vote(~(1L << member.rank), member.rank, known, known);
        member.agreement = new Consensus(member, member.own);
      }
    }
    if (event.kind() != Kind.DIE) {
      member.history.append(event.kind().ordinal()).append(event.other());
      member.decision = member.agreement == null ? null : member.agreement.advance();
    }
  }

  /** Null if all is well so far. */
  String violation() {
    List<Member> decided = living().stream().filter(member -> member.decision != null).toList();
    if (decided.stream().map(member -> member.decision).distinct().count() > 1) {
      return "survivors have decided differently";
    }
    if (!decided.isEmpty() && !isValid(decided.getFirst().decision)) {
      return "the decision does not follow from the votes: " + decided.getFirst().decision;
    }
    boolean mustGoOn =
        possible().stream()
            .anyMatch(
                event ->
                    event.kind() != Kind.DIE
                        && !(event.kind() == Kind.DELIVER && dead.get(event.other())));
    return mustGoOn || decided.size() == living().size() ? null : "a survivor waits for ever";
  }

  private boolean isValid(Vote decision) {
    long flags = -1;
    BitSet acknowledged = new BitSet();
    acknowledged.set(0, members.size());
    for (Member member : members) {
      if (decision.failed().get(member.rank)) {
        if (!dead.get(member.rank)) {
          return false;
        }
      } else if (member.own == null
          || !member.own.failed().stream().allMatch(decision.failed()::get)) {
        return false;
      } else {
        flags &= member.own.flags();
        acknowledged.and(member.own.acknowledged());
      }
    }
    return decision.flags() == flags
        && decision.acknowledged().equals(acknowledged)
        && !decision.failed().get((int) decision.token());
  }

  private List<Member> living() {
    return members.stream().filter(member -> !dead.get(member.rank)).toList();
  }
}
