package org.jmca.junit.btl;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jmca.spi.btl.BtlEndpoint;

/** The promises of a transport, each as what every rank does to put it to the test. */
enum Clause {
  FRAGMENTS_ARRIVE_ONCE_WHOLE_AND_IN_ORDER,
  A_CLAIM_THAT_IS_NOT_COMMITTED_HAS_NO_EFFECT,
  A_SENDER_WITH_NO_ROOM_IS_REFUSED_AND_LATER_WOKEN,
  AN_ARRIVAL_WAKES_A_SLEEPING_RANK,
  A_HANDLER_MAY_SEND,
  A_LOAN_KEEPS_ITS_PLACE_AND_ENDS_WHEN_IT_IS_READ,
  A_NATIVE_LOAN_KEEPS_ITS_PLACE_WHETHER_OR_NOT_IT_LANDS,
  REMOTE_MEMORY_TAKES_PUTS_GETS_AND_ATOMICS,
  A_PEER_CAN_BE_CONNECTED_AGAIN,
  A_SUCCESSOR_OPENS_BESIDE_IT_AND_TAKES_OVER,
  A_PEER_MAY_CLOSE_FIRST;

  private static final int SOME = 20;
  private static final int MANY = 1500;
  private static final long FLOOD_BYTES = 256L << 20;

  String title() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  void checkOn(TransportRank rank) throws IOException {
    TransportRank.Generation module = rank.open();
    List<Sender> senders = module.connectAll();
    switch (this) {
      case FRAGMENTS_ARRIVE_ONCE_WHOLE_AND_IN_ORDER -> sendEveryKind(senders);
      case A_CLAIM_THAT_IS_NOT_COMMITTED_HAS_NO_EFFECT -> abandonClaims(senders);
      case A_SENDER_WITH_NO_ROOM_IS_REFUSED_AND_LATER_WOKEN -> flood(rank, senders);
      case AN_ARRIVAL_WAKES_A_SLEEPING_RANK -> sendToSleepers(rank, senders);
      case A_HANDLER_MAY_SEND -> echo(rank, senders);
      case A_LOAN_KEEPS_ITS_PLACE_AND_ENDS_WHEN_IT_IS_READ -> lend(senders);
      case A_NATIVE_LOAN_KEEPS_ITS_PLACE_WHETHER_OR_NOT_IT_LANDS -> lendNative(senders);
      case REMOTE_MEMORY_TAKES_PUTS_GETS_AND_ATOMICS ->
          RemoteAccessCheck.run(rank, module.remoteAccess(), senders);
      case A_PEER_CAN_BE_CONNECTED_AGAIN -> {
        sendSome(senders);
        rank.settle();
        sendSome(module.connectAll());
      }
      case A_SUCCESSOR_OPENS_BESIDE_IT_AND_TAKES_OVER -> {
        // One that is connected and never used, as in a swap that is called off.
        TransportRank.Generation unused = rank.open();
        unused.connectAll();
        sendSome(senders);
        rank.settle();
        unused.close();
        List<Sender> successors = rank.open().connectAll();
        sendSome(senders);
        rank.settle();
        module.close();
        sendSome(successors);
      }
      case A_PEER_MAY_CLOSE_FIRST -> outliveFirstRank(rank, module, senders);
    }
    rank.settle();
  }

  private static void sendSome(List<Sender> senders) {
    for (int i = 0; i < SOME; i++) {
      senders.forEach(sender -> sender.send(sender.anyLength()));
    }
  }

  private static void sendEveryKind(List<Sender> senders) {
    for (Sender sender : senders) {
      BtlEndpoint endpoint = sender.endpoint();
      assertTrue(
          Math.min(endpoint.eagerLimit(), endpoint.maxSendSize()) >= BtlEndpoint.MIN_FRAGMENT,
          "a limit is below MIN_FRAGMENT");
      for (int length = 0; length <= BtlEndpoint.MIN_FRAGMENT; length++) {
        sender.send(length);
      }
      for (int limit : new int[] {endpoint.eagerLimit(), endpoint.maxSendSize()}) {
        sender.send(limit - 1);
        sender.send(limit);
      }
    }
    for (int i = 0; i < MANY; i++) {
      senders.forEach(sender -> sender.send(sender.anyLength()));
    }
  }

  private static void abandonClaims(List<Sender> senders) {
    for (int i = 0; i < SOME; i++) {
      for (Sender sender : senders) {
        sender.claimAndAbandon(sender.anyLength());
        sender.send(sender.anyLength());
        sender.claimAndAbandon(sender.anyLength());
      }
    }
  }

  /** Nobody polls until every sender has been refused. */
  private static void flood(TransportRank rank, List<Sender> senders) {
    sendSome(senders);
    rank.settle();
    rank.meetWithoutPolling();
    for (Sender sender : senders) {
      int length = sender.endpoint().maxSendSize();
      for (long bytes = 0; sender.trySend(length); bytes += length) {
        assertTrue(bytes < FLOOD_BYTES, "it takes 256 MiB that nobody receives, and is never full");
      }
    }
    rank.meetWithoutPolling();
    for (int i = 0; i < SOME; i++) {
      senders.forEach(sender -> sender.send(sender.endpoint().maxSendSize()));
    }
  }

  /** One rank at a time sends, and the others have nothing else to wake them. */
  private static void sendToSleepers(TransportRank rank, List<Sender> senders) {
    rank.meet();
    for (int turn = 0; turn < 2 * rank.size(); turn++) {
      int sending = turn % rank.size();
      long expected = rank.received() + (rank.isReachedBy(sending) ? 1 : 0);
      rank.meet();
      if (sending == rank.index()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        senders.forEach(sender -> sender.send(Long.BYTES));
      }
      rank.await(() -> rank.received() == expected);
      rank.meet();
    }
  }

  private static void echo(TransportRank rank, List<Sender> senders) {
    int[] echoesLeft = {SOME};
    rank.onArrival(
        from -> {
          for (Sender sender : senders) {
            if (sender.peer() == from && echoesLeft[0]-- > 0) {
              sender.trySendLocked(BtlEndpoint.MIN_FRAGMENT);
            }
          }
        });
    sendSome(senders);
    rank.settle();
    rank.onArrival(_ -> {});
  }

  private static void lend(List<Sender> senders) {
    for (int i = 0; i < SOME; i++) {
      for (Sender sender : senders) {
        sender.send(sender.anyLength());
        if (sender.endpoint().lends()) {
          sender.lend(1 + 3 * sender.anyLength());
        } else {
          sender.assertRefusesLoans();
        }
      }
    }
  }

  /** Fragments follow each loan at once, and must wait for it. */
  private static void lendNative(List<Sender> senders) {
    for (Sender sender : senders) {
      int longest = sender.endpoint().longestNativeLoan();
      for (int round = 0; round < 3 && longest > 0; round++) {
        List<MemorySegment> lent = new ArrayList<>();
        for (int loan = 0; loan < 4; loan++) {
          lent.add(
              sender.lendNative(
                  round + loan == 0
                      ? longest
                      : 1 + sender.random().nextInt(Math.min(longest, 1 << 18))));
          IntStream.range(0, SOME).forEach(sender::send);
        }
        sender.rank().await(() -> !sender.endpoint().hasLoans());
        lent.forEach(memory -> memory.fill((byte) 0));
      }
    }
  }

  private static void outliveFirstRank(
      TransportRank rank, TransportRank.Generation module, List<Sender> senders) {
    sendSome(senders);
    rank.settle();
    if (rank.index() == 0) {
      module.close();
    }
    rank.meet();
    if (rank.index() != 0) {
      sendSome(senders.stream().filter(sender -> sender.peer() != 0).toList());
    }
  }
}
