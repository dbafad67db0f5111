package org.jmca.runtime.io;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;

/**
 * Keeps a file's shared pointer and lock in its rank 0, and answers whenever that rank polls.
 *
 * <pre>
 *   question, with TAG:        | Ask's ordinal | value | answer's tag |    (longs)
 *   answer, with that tag:     | the pointer before |
 * </pre>
 */
final class Arbiter implements Progress.Source, AutoCloseable {
  static final int TAG = 1;

  enum Ask {
    ADD,
    SET,
    /** Answered once the asker holds the lock. */
    LOCK,
    UNLOCK
  }

  private record Asker(int rank, int tag) {}

  private final RankView rank;
  private final Communicator comm;
  private final long[] question = new long[3];
  private final ReceiveRequest receive = new ReceiveRequest();

  /** The first holds the lock. */
  private final Queue<Asker> lockers = new ArrayDeque<>();

  private long pointer;

  Arbiter(RankView rank, Communicator comm) {
    this.rank = rank;
    this.comm = comm;
    rank.progress().lock();
    try {
      listen();
    } finally {
      rank.progress().unlock();
    }
  }

  static long[] question(Ask ask, long value, int answerTag) {
    return new long[] {ask.ordinal(), value, answerTag};
  }

  @Override
  public int poll() {
    rank.progress().deactivate(this);
    if (receive.error() != null) {
      return 1;
    }
    Asker asker = new Asker(receive.matchedSource(), (int) question[2]);
    Ask ask = Ask.values()[(int) question[0]];
    if (ask != Ask.LOCK || lockers.isEmpty()) {
      answer(asker);
    }
    switch (ask) {
      case ADD -> pointer += question[1];
      case SET -> pointer = question[1];
      case LOCK -> lockers.add(asker);
      case UNLOCK -> {
        lockers.remove();
        if (!lockers.isEmpty()) {
          answer(lockers.element());
        }
      }
    }
    listen();
    return 1;
  }

  @Override
  public void close() {
    rank.progress().lock();
    try {
      receive.listen(null);
      rank.progress().deactivate(this);
      if (!receive.isMet()) {
        rank.pml().cancel(receive);
      }
    } finally {
      rank.progress().unlock();
    }
  }

  private void listen() {
    long bytes = (long) question.length * Long.BYTES;
    receive.prepare(comm, Communicator.ANY_SOURCE, TAG, question, 0, bytes, TypeMap.LONG);
    receive.listen(_ -> rank.progress().activate(this));
    rank.pml().receive(receive);
  }

  private void answer(Asker asker) {
    SendRequest send = new SendRequest();
    long[] answer = {pointer};
    send.prepare(
        comm,
        asker.rank,
        asker.tag,
        answer,
        0,
        Long.BYTES,
        TypeMap.LONG,
        SendRequest.Mode.STANDARD);
    rank.pml().send(send);
  }
}
