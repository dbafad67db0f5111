package org.jmca.runtime.io;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ActivePml;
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
final class SharedStateServer implements Progress.Source, AutoCloseable {
  static final int TAG = 1;

  enum Ask {
    ADD,
    SET,
    /** Answered once the asker holds the lock. */
    LOCK,
    UNLOCK
  }

  private record Client(int rank, int tag) {}

  private final Progress progress;
  private final ActivePml pml;
  private final Communicator comm;
  private final long[] question = new long[3];
  private final ReceiveRequest receive = new ReceiveRequest();

  /** The first holds the lock. */
  private final Queue<Client> lockers = new ArrayDeque<>();

  private long pointer;

  SharedStateServer(Progress progress, ActivePml pml, Communicator comm) {
    this.progress = progress;
    this.pml = pml;
    this.comm = comm;
    progress.lock();
    try {
      listen();
    } finally {
      progress.unlock();
    }
  }

  static long[] question(Ask ask, long value, int answerTag) {
    return new long[] {ask.ordinal(), value, answerTag};
  }

  @Override
  public int poll() {
    progress.deactivate(this);
    if (receive.error() != null) {
      return 1;
    }
    Client asker = new Client(receive.matchedSource(), (int) question[2]);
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
    progress.lock();
    try {
      receive.listen(null);
      progress.deactivate(this);
      if (!receive.isMet()) {
        pml.module().cancel(receive);
      }
    } finally {
      progress.unlock();
    }
  }

  private void listen() {
    long bytes = (long) question.length * Long.BYTES;
    receive.prepare(comm, Communicator.ANY_SOURCE, TAG, question, 0, bytes, TypeMap.LONG);
    receive.listen(_ -> progress.activate(this));
    pml.module().receive(receive);
  }

  private void answer(Client asker) {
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
    pml.module().send(send);
  }
}
