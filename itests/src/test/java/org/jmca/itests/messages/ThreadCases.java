package org.jmca.itests.messages;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.harness.Ints.BLANK;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;
import org.jmca.itests.harness.Threads;

/** THREAD_MULTIPLE, with platform and virtual threads. */
final class ThreadCases {
  private static final int LONG = 30_000;
  private static final List<Thread.Builder> KINDS =
      List.of(Thread.ofPlatform(), Thread.ofVirtual());

  private ThreadCases() {}

  static void eachThreadHoldsItsOwnConversation(Intracomm world) throws Exception {
    int other = 1 - world.getRank();
    for (Thread.Builder kind : KINDS) {
      Threads.run(
          kind,
          6,
          thread -> {
            assertThat(MPI.isThreadMain()).isFalse();
            for (int round = 0; round < 60; round++) {
              int count = round % 10 == 0 ? LONG : 3;
              int salt = 100 * thread + round;
              Ints data = Kind.number(thread).of(count, i -> i + salt + other);
              world.sendRecvReplace(data.buffer(), count, INT, other, thread, other, thread);
              data.expect(thread, i -> i + salt + 1 - other);
            }
          });
    }
  }

  static void matchedProbesGiveEachMessageToOneThread(Intracomm world) throws Exception {
    int each = 100;
    for (Thread.Builder kind : KINDS) {
      Set<Integer> seen = ConcurrentHashMap.newKeySet();
      Threads.run(
          kind,
          4,
          thread -> {
            for (int n = thread * each; n < (thread + 1) * each; n++) {
              if (world.getRank() == 0) {
                world.send(new int[20 * n], 20 * n, INT, 1, n);
              } else {
                Message message = new Message();
                int count = message.mProbe(ANY_SOURCE, ANY_TAG, world).getCount(INT);
                assertThat(20 * message.mRecv(new int[count], count, INT).getTag())
                    .isEqualTo(count);
                seen.add(count);
              }
            }
          });
      assertThat(seen).hasSize(world.getRank() * 4 * each);
      world.barrier();
    }
  }

  /** Far more wait than there are carriers, and the last to begin is the first to be served. */
  static void aThousandVirtualThreadsWaitAtOnce(Intracomm world) throws Exception {
    int count = 1000;
    if (world.getRank() == 0) {
      for (int tag = count - 1; tag >= 0; tag--) {
        world.sSend(new int[] {tag}, 1, INT, 1, tag);
      }
    } else {
      Threads.run(
          Thread.ofVirtual(),
          count,
          tag -> {
            int[] in = {BLANK};
            world.recv(in, 1, INT, 0, tag);
            assertThat(in[0]).isEqualTo(tag);
          });
    }
  }

  static void threadsOfOneRankWakeEachOther() throws Exception {
    Comm self = MPI.COMM_SELF;
    for (Thread.Builder kind : KINDS) {
      Threads.run(
          kind,
          2,
          thread -> {
            int[] ball = {0};
            for (int hit = 0; hit < 200; hit++) {
              if (hit % 2 == thread) {
                ball[0]++;
                self.sSend(ball, 1, INT, 0, thread);
              } else {
                self.recv(ball, 1, INT, 0, 1 - thread);
              }
            }
            assertThat(ball[0]).isEqualTo(200);
          });
      Request never = self.iRecv(null, 0, INT, 0, 0);
      Thread canceller = Threads.start(kind, 0, _ -> never.cancel());
      assertThat(never.waitStatus().isCancelled()).isTrue();
      canceller.join();
    }
  }

  static void anInterruptIsKeptAndBreaksNothing(Intracomm world) throws Exception {
    int rank = world.getRank();
    for (Thread.Builder kind : KINDS) {
      Threads.run(
          kind,
          1,
          _ -> {
            Thread.sleep(30L * rank);
            Thread.currentThread().interrupt();
            Ints data = Kind.ARRAY.of(LONG, i -> i + rank);
            world.sendRecvReplace(data.buffer(), LONG, INT, 1 - rank, 0, 1 - rank, 0);
            data.expect("interrupted", i -> i + 1 - rank);
            assertThat(Thread.interrupted()).isTrue();
          });
    }
  }

  static void aMessageMovesWhileItsSenderComputes(Intracomm world) throws Exception {
    int[] data = new int[10 * LONG];
    if (world.getRank() == 0) {
      Request send = world.iSend(data, data.length, INT, 1, 0);
      Path sign = Path.of(world.recvObject(String.class, 1, 1));
      world.send(null, 0, INT, 1, 1);
      while (Files.exists(sign)) {
        Thread.sleep(1);
      }
      send.waitFor();
    } else {
      Path sign = Files.createTempFile("waiting", null);
      world.sendObject(sign.toString(), 0, 1);
      world.recv(null, 0, INT, 0, 1);
      assertThat(world.recv(data, data.length, INT, 0, 0).getCount(INT)).isEqualTo(data.length);
      Files.delete(sign);
    }
  }
}
