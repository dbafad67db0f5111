package org.jmca.runtime.io;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jmca.runtime.io.SharedStateServer.Ask;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;

/** Any member's way to the {@link SharedStateServer}, from any thread. */
final class SharedStateClient {
  private static final int ANSWER_TAGS = 1 << 24;

  private final Communicator comm;
  private final Messages messages;
  private final FileWaits waits;
  private final AtomicInteger questions = new AtomicInteger();

  SharedStateClient(Communicator comm, Messages messages, FileWaits waits) {
    this.waits = waits;
    this.comm = comm;
    this.messages = messages;
  }

  /** Moves the shared pointer on, and returns the position that it had. */
  long advance(long bytes) {
    return ask(Ask.ADD, bytes);
  }

  void seek(long position) {
    ask(Ask.SET, position);
  }

  /** Runs an access while no other member's runs. */
  long exclusively(LongSupplier access) {
    ask(Ask.LOCK, 0);
    try {
      return access.getAsLong();
    } finally {
      ask(Ask.UNLOCK, 0);
    }
  }

  private long ask(Ask ask, long value) {
    int tag = SharedStateServer.TAG + 1 + Math.floorMod(questions.getAndIncrement(), ANSWER_TAGS);
    long[] question = SharedStateServer.question(ask, value, tag);
    long[] answer = {0};
    return waits.guard(
        () ->
            messages.sendReceive(
                comm,
                0,
                SharedStateServer.TAG,
                question,
                0,
                question.length,
                TypeMap.LONG,
                0,
                tag,
                answer,
                0,
                1,
                TypeMap.LONG,
                (_, _, _, _) -> answer[0]));
  }
}
