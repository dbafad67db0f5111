package org.jmca.junit.pml;

import static java.util.Objects.requireNonNull;
import static org.jmca.junit.pml.PmlRank.WORLD;
import static org.jmca.spi.Communicator.ANY_SOURCE;
import static org.jmca.spi.Communicator.ANY_TAG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.junit.kit.FabricRoute;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;

/** The promises of a pml, each with what puts it to the test. */
enum PmlClause {
  MESSAGES_OF_ANY_LENGTH_ARRIVE_WHOLE_AND_IN_ORDER(job -> exchange(job, false)),
  A_SUCCESSOR_GOES_ON_FROM_ANY_POINT(job -> exchange(job, true)),
  THE_OLDEST_RECEIVE_THAT_FITS_GETS_A_MESSAGE(PmlClause::matchOldest),
  COMMUNICATORS_AND_NEGATIVE_TAGS_ARE_KEPT_APART(PmlClause::keepApart),
  A_SYNCHRONOUS_SEND_IS_PENDING_UNTIL_IT_MATCHES(PmlClause::sendSynchronously),
  TRUNCATION_FAILS_ONE_RECEIVE_AND_NO_OTHER(PmlClause::truncate),
  A_PROBE_LEAVES_A_MESSAGE_AND_A_MATCHED_PROBE_TAKES_IT(PmlClause::probe),
  A_CANCELLED_TRANSFER_NEVER_TAKES_PLACE(PmlClause::cancel),
  A_DEAD_PEER_FAILS_WHAT_IS_UNDER_WAY_WITH_IT(PmlClause::abandon),
  A_CHANNEL_DOES_WHAT_A_REQUEST_WOULD(PmlClause::useChannels);

  private static final int LONG = 20 * FabricRoute.MAX_SEND_SIZE + 1;
  private static final int MANY = 600;

  @SuppressWarnings("ImmutableEnumChecker") // No check has any state.
  private final Consumer<PmlJob> check;

  PmlClause(Consumer<PmlJob> check) {
    this.check = check;
  }

  void checkOn(PmlJob job) {
    check.accept(job);
  }

  /** Sends and receives are posted in a random order, between all pairs. */
  private static void exchange(PmlJob job, boolean swaps) {
    int pairs = PmlJob.SIZE * PmlJob.SIZE;
    List<List<SendRequest>> sends =
        Stream.<List<SendRequest>>generate(ArrayList::new).limit(pairs).toList();
    List<List<ReceiveRequest>> receives =
        Stream.<List<ReceiveRequest>>generate(ArrayList::new).limit(pairs).toList();
    List<Integer> turns =
        new ArrayList<>(
            IntStream.range(0, MANY).map(turn -> turn / 2 % pairs * 2 + turn % 2).boxed().toList());
    Collections.shuffle(turns, job.random);
    for (int turn : turns) {
      int pair = turn / 2;
      int from = pair / PmlJob.SIZE;
      int to = pair % PmlJob.SIZE;
      if (turn % 2 == 0) {
        sends
            .get(pair)
            .add(job.rank(from).send(to, job.random.nextInt(3), job.bytes(anyLength(job.random))));
      } else {
        receives.get(pair).add(job.rank(to).receive(from, ANY_TAG, LONG));
      }
      var _ = job.fabric.step();
      if (swaps && job.random.nextInt(10) == 0) {
        job.swap();
      }
    }
    for (int pair = 0; pair < pairs; pair++) {
      for (int i = 0; i < sends.get(pair).size(); i++) {
        job.assertMatch(sends.get(pair).get(i), receives.get(pair).get(i));
      }
    }
  }

  /** A third lie just below or above a route's limits. */
  private static int anyLength(Random random) {
    int limit = random.nextBoolean() ? FabricRoute.EAGER_LIMIT : FabricRoute.MAX_SEND_SIZE;
    return random.nextInt(3) == 0
        ? limit + 8 - random.nextInt(64)
        : random.nextInt(LONG >> random.nextInt(16));
  }

  private static void matchOldest(PmlJob job) {
    ReceiveRequest otherTag = job.rank(0).receive(1, 9, 8);
    ReceiveRequest any = job.rank(0).receive(ANY_SOURCE, ANY_TAG, 8);
    ReceiveRequest exact = job.rank(0).receive(1, 5, 8);
    ReceiveRequest anySource = job.rank(0).receive(ANY_SOURCE, 5, 8);
    for (ReceiveRequest receive : List.of(any, exact, anySource)) {
      job.assertMatch(job.rank(1).send(0, 5, job.bytes(7)), receive);
    }
    job.assertMatch(job.rank(1).send(0, 9, job.bytes(8)), otherTag);
  }

  private static void keepApart(PmlJob job) {
    ReceiveRequest any = job.rank(0).receive(ANY_SOURCE, ANY_TAG, 8);
    SendRequest elsewhere =
        job.rank(1).send(WORLD + 1, 0, 5, job.bytes(8), SendRequest.Mode.STANDARD);
    SendRequest internal = job.rank(1).send(0, -7, job.bytes(7));
    job.assertMatch(job.rank(1).send(0, 5, job.bytes(6)), any);
    job.assertMatch(internal, job.rank(0).receive(1, -7, 8));
    job.assertMatch(elsewhere, job.rank(0).receive(WORLD + 1, 1, 5, 8));
  }

  private static void sendSynchronously(PmlJob job) {
    for (int length : List.of(0, 9, LONG)) {
      SendRequest send =
          job.rank(1).send(WORLD, 0, 5, job.bytes(length), SendRequest.Mode.SYNCHRONOUS);
      ReceiveRequest other = job.rank(0).receive(2, 5, 0);
      job.fabric.settle();
      assertFalse(send.isMet(), "a synchronous send has completed with no receive");
      assertEquals(
          List.of(send), job.rank(1).call(PmlModule::pending).unmatched(), "the unmatched sends");
      assertEquals(
          List.of(other), job.rank(0).call(PmlModule::pending).posted(), "the posted receives");
      assertEquals(
          1, job.rank(0).call(PmlModule::pending).unexpected().size(), "the unexpected messages");
      job.assertMatch(send, job.rank(0).receive(1, 5, length));
      job.assertMatch(job.rank(2).send(0, 5, job.bytes(0)), other);
    }
  }

  private static void truncate(PmlJob job) {
    for (int length : List.of(10, LONG)) {
      byte[] bytes = job.bytes(length);
      SendRequest tooLong = job.rank(1).send(0, 5, bytes);
      SendRequest next = job.rank(1).send(0, 5, job.bytes(length));
      ReceiveRequest cut = job.rank(0).receive(1, 5, length / 2);
      job.await(tooLong, cut);
      assertNull(tooLong.error());
      assertEquals(ErrorClass.TRUNCATE, requireNonNull(cut.error(), "no error").errorClass());
      assertArrayEquals(
          Arrays.copyOf(bytes, length / 2), (byte[]) cut.base(), "the bytes that fit");
      job.assertMatch(next, job.rank(0).receive(1, 5, length));
    }
  }

  private static void probe(PmlJob job) {
    PmlRank receiver = job.rank(0);
    Communicator world = receiver.comm(WORLD);
    for (int length : List.of(9, LONG)) {
      assertNull(
          receiver.call(pml -> pml.probe(world, ANY_SOURCE, ANY_TAG)), "a probe with no message");
      SendRequest first = job.rank(1).send(0, 5, job.bytes(length));
      SendRequest second = job.rank(1).send(0, 5, job.bytes(4));
      job.fabric.settle();
      Envelope expected = new Envelope(WORLD, 1, 5, length, first.signature());
      assertEquals(expected, receiver.call(pml -> pml.probe(world, ANY_SOURCE, 5)));
      Arrival taken =
          requireNonNull(
              receiver.call(pml -> pml.matchedProbe(world, 1, ANY_TAG)),
              "the probe has taken the message");
      assertEquals(expected, taken.envelope());
      job.assertMatch(second, receiver.receive(1, 5, length));
      job.swap();
      ReceiveRequest receive = receiver.prepare(WORLD, 1, 5, length);
      receiver.run(pml -> pml.receive(receive, taken));
      job.assertMatch(first, receive);
    }
  }

  private static void cancel(PmlJob job) {
    ReceiveRequest withdrawn = job.rank(0).receive(1, 5, 8);
    job.rank(0).run(pml -> pml.cancel(withdrawn));
    job.await(withdrawn);
    assertTrue(withdrawn.isCancelled(), "a receive that nothing has matched was not cancelled");

    SendRequest send = job.rank(1).send(WORLD, 0, 5, job.bytes(LONG), SendRequest.Mode.SYNCHRONOUS);
    job.fabric.settle();
    job.rank(1).run(pml -> pml.cancel(send));
    job.fabric.settle();
    if (!send.isCancelled()) {
      job.assertMatch(send, job.rank(0).receive(1, 5, LONG));
    }
    job.assertMatch(job.rank(1).send(0, 5, job.bytes(8)), job.rank(0).receive(1, 5, LONG));
  }

  /** Ranks 0 and 1 take each other for dead. It is skipped for a pml that cannot go on. */
  private static void abandon(PmlJob job) {
    SendRequest whole = job.rank(1).send(0, 4, job.bytes(8));
    SendRequest unmatched = job.rank(0).send(1, 5, job.bytes(LONG));
    SendRequest midway = job.rank(1).send(0, 6, job.bytes(LONG));
    ReceiveRequest posted = job.rank(0).receive(ANY_SOURCE, 7, 8);
    job.fabric.settle();
    ReceiveRequest matched = job.rank(0).receive(1, 6, LONG);
    MpiError death = new MpiError(ErrorClass.PROC_FAILED, "it has died");
    ReceiveRequest[] late = new ReceiveRequest[1];
    job.fabric.whilePaused(
        () -> {
          try {
            job.rank(0).run(pml -> pml.abandon(1, death));
          } catch (MpiError refusal) {
            assumeFalse(refusal.errorClass() == ErrorClass.UNSUPPORTED_OPERATION, refusal.detail());
            throw refusal;
          }
          late[0] = job.rank(1).receive(0, 5, LONG);
          job.rank(1).run(pml -> pml.abandon(0, death));
        });
    for (Transfer failed : List.of(unmatched, midway, matched, late[0])) {
      assertTrue(failed.isMet(), () -> failed + " goes on with a dead peer");
      assertEquals(death.errorClass(), requireNonNull(failed.error(), "no error").errorClass());
    }
    job.assertMatch(whole, job.rank(0).receive(1, 4, 8));
    job.assertMatch(job.rank(2).send(0, 7, job.bytes(8)), posted);
  }

  /** As the runtime does, it makes a request wherever the channel declines. */
  private static void useChannels(PmlJob job) {
    PmlRank sender = job.rank(1);
    PmlRank receiver = job.rank(0);
    Channel out = sender.call(pml -> pml.bind(sender.comm(WORLD), 0));
    Channel in = receiver.call(pml -> pml.bind(receiver.comm(WORLD), 1));
    Queue<byte[]> sent = new ArrayDeque<>();
    for (int turn = 0; turn < MANY || !sent.isEmpty(); turn++) {
      if (turn < MANY && (sent.isEmpty() || job.random.nextBoolean())) {
        byte[] bytes = job.bytes(anyLength(job.random));
        sent.add(bytes);
        if (!sender.call(_ -> out.send(5, 0, bytes, 0, bytes.length, TypeMap.BYTE))) {
          var _ = sender.send(0, 5, bytes);
        }
      } else {
        byte[] room = new byte[LONG];
        int length = receiver.call(_ -> in.receive(ANY_TAG, room, 0, LONG, 1));
        if (length >= 0) {
          assertArrayEquals(
              sent.remove(), Arrays.copyOf(room, length), "the bytes that a channel has received");
          assertEquals(5, in.receivedTag());
        } else {
          ReceiveRequest receive = receiver.receive(1, 5, LONG);
          job.await(receive);
          assertArrayEquals(
              sent.remove(),
              Arrays.copyOf((byte[]) receive.base(), (int) receive.end()),
              "the bytes of " + receive);
        }
      }
    }
  }
}
