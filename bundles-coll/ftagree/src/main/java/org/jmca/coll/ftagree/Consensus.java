package org.jmca.coll.ftagree;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jmca.coll.ftagree.Message.Kind;
import org.jmca.spi.coll.Agreement;
import org.jmca.spi.coll.Vote;
import org.jspecify.annotations.Nullable;

/**
 * Consensus with a rotating coordinator: the lowest member that has neither died nor left.
 *
 * <pre>
 * member                   coordinator
 *   | --- VOTE --------------&gt; |  waits for every member's vote, death or LEAVE
 *   | &lt;-- PROPOSE ------------ |
 *   | --- ACCEPT ------------&gt; |  waits likewise
 *   | &lt;-- COMMIT ------------- |
 * </pre>
 *
 * <p>If the coordinator dies, a member that has not accepted votes again, at the next one. A member
 * that has accepted decides, and says so to all with LEAVE. Every later coordinator hears that
 * before it proposes, unless the member has died too, and proposes what the latest proposer did. So
 * survivors decide alike. COMMIT shows that all have accepted and can end alone, so a member that
 * has decided is never needed again.
 */
final class Consensus implements Agreement {
  private final Group group;
  private final Vote own;
  private final Map<Integer, Vote> votes = new HashMap<>();
  private final BitSet accepting = new BitSet();
  private final BitSet left = new BitSet();

  private int coordinator = -1;
  private @Nullable Vote proposal;
  private @Nullable Message latestLeave;
  private boolean committed;

  // As the coordinator: the members below this have done their part of the present round.
  private int heard;

  Consensus(Group group, Vote own) {
    this.group = group;
    this.own = own;
    votes.put(group.rank(), own);
    accepting.set(group.rank());
  }

  @Override
  public void receive(int member, byte[] bytes) {
    Message message = Message.decode(bytes);
    switch (message.kind()) {
      case VOTE -> votes.put(member, message.vote());
      case PROPOSE -> {
        // Once this member has voted elsewhere, it must not accept.
        if (member == coordinator) {
          proposal = message.vote();
          group.send(member, new Message(Kind.ACCEPT, member, message.vote()).encode());
        }
      }
      case ACCEPT -> accepting.set(member);
      case COMMIT -> committed = true;
      case LEAVE -> {
        left.set(member);
        if (latestLeave == null || message.proposer() > latestLeave.proposer()) {
          latestLeave = message;
        }
      }
    }
  }

  @Override
  public @Nullable Vote advance() {
    if (proposal == null) {
      findCoordinator();
    }
    return coordinator == group.rank() ? coordinate() : follow();
  }

  @Override
  public int awaited() {
    return coordinator == group.rank() ? heard : coordinator;
  }

  private void findCoordinator() {
    int before = coordinator;
    while (coordinator < 0 || (coordinator != group.rank() && isGone(coordinator))) {
      coordinator++;
    }
    if (coordinator != before && coordinator != group.rank()) {
      group.send(coordinator, new Message(Kind.VOTE, -1, own).encode());
    }
  }

  private @Nullable Vote follow() {
    if (proposal == null || committed) {
      return proposal;
    }
    if (!group.hasFailed(coordinator)) {
      return null;
    }
    tellOthers(Kind.LEAVE, proposal);
    return proposal;
  }

  private @Nullable Vote coordinate() {
    if (proposal == null) {
      if (!hasHeardAll(votes::containsKey)) {
        return null;
      }
      proposal = latestLeave != null ? latestLeave.vote() : combineVotes();
      heard = 0;
      tellOthers(Kind.PROPOSE, proposal);
    }
    if (!hasHeardAll(accepting::get)) {
      return null;
    }
    tellOthers(Kind.COMMIT, proposal);
    return proposal;
  }

  private boolean hasHeardAll(IntPredicate hasAnswered) {
    while (heard < group.size() && (hasAnswered.test(heard) || isGone(heard))) {
      heard++;
    }
    return heard == group.size();
  }

  private Vote combineVotes() {
    BitSet failed = new BitSet();
    IntStream.range(0, group.size()).filter(group::hasFailed).forEach(failed::set);
    votes.values().forEach(vote -> failed.or(vote.failed()));
    long flags = own.flags();
    BitSet acknowledged = (BitSet) own.acknowledged().clone();
    for (Map.Entry<Integer, Vote> vote : votes.entrySet()) {
      if (!failed.get(vote.getKey())) {
        flags &= vote.getValue().flags();
        acknowledged.and(vote.getValue().acknowledged());
      }
    }
    return new Vote(flags, own.token(), failed, acknowledged);
  }

  private void tellOthers(Kind kind, Vote vote) {
    byte[] message = new Message(kind, coordinator, vote).encode();
    for (int member = 0; member < group.size(); member++) {
      if (member != group.rank() && !isGone(member)) {
        group.send(member, message);
      }
    }
  }

  private boolean isGone(int member) {
    return left.get(member) || group.hasFailed(member);
  }
}
