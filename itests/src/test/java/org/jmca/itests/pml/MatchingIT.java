package org.jmca.itests.pml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import org.jmca.itests.pml.MatchingModel.Sent;
import org.jmca.itests.pml.MatchingModel.Wanted;
import org.jmca.junit.MpiTest;

/**
 * Every rank follows one seeded script of sends to rank 0, and of its receives, probes and cancels.
 * Rank 0 checks each outcome against the {@link MatchingModel}.
 */
class MatchingIT {
  private static final int SEEDS = 12;
  private static final int STEPS = 400;
  private static final int LONG = 6000;

  @MpiTest(
      ranks = 3,
      mca = {"mca_base_guard=true", "btl=sm"},
      timeoutSeconds = 300)
  void matchesAsTheModelDoes(Intracomm world) throws MPIException {
    for (int seed = 0; seed < SEEDS; seed++) {
      new Script(world, seed).play();
    }
  }

  private record Receive(Wanted wanted, int[] buffer, Request request) {}

  private static final class Script {
    private final Intracomm world;
    private final List<Intracomm> comms;
    private final int seed;
    private final Random random;
    private final int tags;
    private final boolean receiver;
    private final MatchingModel model = new MatchingModel();
    private final List<Request> sends = new ArrayList<>();
    private final List<Receive> receives = new ArrayList<>();

    Script(Intracomm world, int seed) throws MPIException {
      this.world = world;
      this.comms = List.of(world.dup(), world.dup());
      this.seed = seed;
      this.random = new Random(seed);
      // Few tags make long queues, and many make the hash tables grow.
      this.tags = seed % 2 == 0 ? 3 : 60;
      this.receiver = world.getRank() == 0;
    }

    void play() throws MPIException {
      for (int step = 0; step < STEPS; step++) {
        int sendShare = step / 100 % 2 == seed / 2 % 2 ? 65 : 20;
        int choice = random.nextInt(100);
        if (choice < sendShare) {
          send(step);
        } else if (choice < 85) {
          post(wanted());
        } else if (choice < 95) {
          probe(wanted(), random.nextBoolean());
        } else if (!model.posted.isEmpty()) {
          cancel(model.posted.get(random.nextInt(model.posted.size())));
        }
      }
      for (Wanted left : List.copyOf(model.posted)) {
        cancel(left);
      }
      for (Sent left : List.copyOf(model.unexpected)) {
        post(new Wanted(left.comm(), MPI.ANY_SOURCE, MPI.ANY_TAG));
      }
      for (Receive receive : receives) {
        check(receive);
      }
      Request.waitAll(sends.toArray(Request[]::new));
      for (Intracomm comm : comms) {
        comm.free();
      }
    }

    private Wanted wanted() {
      return new Wanted(
          random.nextInt(comms.size()),
          random.nextInt(4) == 0 ? MPI.ANY_SOURCE : random.nextInt(3),
          random.nextInt(4) == 0 ? MPI.ANY_TAG : random.nextInt(tags));
    }

    /** A marker follows each message, so rank 0 knows that it has arrived, and in which order. */
    private void send(int number) throws MPIException {
      int length = random.nextInt(5) == 0 ? LONG : 1 + random.nextInt(30);
      int source = random.nextInt(3);
      Sent sent = new Sent(random.nextInt(2), source, random.nextInt(tags), number, length);
      model.arrive(sent);
      if (receiver) {
        world.send(null, 0, MPI.INT, source, 0);
      }
      if (world.getRank() == source) {
        world.recv(null, 0, MPI.INT, 0, 0);
        int[] data = new int[length];
        data[0] = number;
        data[length - 1] = number;
        sends.add(comms.get(sent.comm()).iSend(data, length, MPI.INT, 0, sent.tag()));
        world.send(null, 0, MPI.INT, 0, 1);
      }
      if (receiver) {
        world.recv(null, 0, MPI.INT, source, 1);
      }
    }

    private void post(Wanted wanted) throws MPIException {
      model.post(wanted);
      if (receiver) {
        int[] buffer = new int[LONG];
        Intracomm comm = comms.get(wanted.comm);
        Request request = comm.iRecv(buffer, LONG, MPI.INT, wanted.source, wanted.tag);
        receives.add(new Receive(wanted, buffer, request));
      }
    }

    private void probe(Wanted wanted, boolean takes) throws MPIException {
      wanted.matched = model.probe(wanted);
      if (takes) {
        model.unexpected.remove(wanted.matched);
      }
      if (!receiver) {
        return;
      }
      Message message = new Message();
      Intracomm comm = comms.get(wanted.comm);
      Status status =
          takes
              ? message.imProbe(wanted.source, wanted.tag, comm)
              : comm.iProbe(wanted.source, wanted.tag);
      assertThat(status != null).as("seed %d: found", seed).isEqualTo(wanted.matched != null);
      if (status != null) {
        checkEnvelope(status, wanted.matched);
      }
      if (status != null && takes) {
        int[] buffer = new int[LONG];
        receives.add(new Receive(wanted, buffer, message.imRecv(buffer, LONG, MPI.INT)));
      }
    }

    private void cancel(Wanted wanted) throws MPIException {
      model.posted.remove(wanted);
      for (Receive receive : receives) {
        if (receive.wanted() == wanted) {
          receive.request().cancel();
        }
      }
    }

    private void check(Receive receive) throws MPIException {
      Status status = receive.request().waitStatus();
      Sent expected = receive.wanted().matched;
      assertThat(status.isCancelled()).as("seed %d: cancelled", seed).isEqualTo(expected == null);
      if (expected != null) {
        checkEnvelope(status, expected);
        assertThat(List.of(receive.buffer()[0], receive.buffer()[expected.length() - 1]))
            .as("seed %d: %s", seed, expected)
            .containsOnly(expected.number());
      }
    }

    private void checkEnvelope(Status status, Sent expected) throws MPIException {
      assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
          .as("seed %d: %s", seed, expected)
          .containsExactly(expected.source(), expected.tag(), expected.length());
    }
  }
}
