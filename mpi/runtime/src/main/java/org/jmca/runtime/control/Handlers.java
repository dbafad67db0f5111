package org.jmca.runtime.control;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jmca.support.wire.RecordCodec;

/** Handlers by topic. */
public final class Handlers {
  /** Answers the requests of one topic, several at once if they come so. */
  @FunctionalInterface
  public interface Handler<Q, A> {
    /** Whatever it throws reaches the caller as a refusal, with the exception's message. */
    A answer(Q request) throws IOException;
  }

  private record Entry<Q, A>(Topic<Q, A> topic, Handler<Q, A> handler) {
    byte[] answer(byte[] request) throws IOException {
      return RecordCodec.encode(
          handler.answer(RecordCodec.decode(request, topic.request())), topic.answer());
    }
  }

  private final Map<String, Entry<?, ?>> entries = new ConcurrentHashMap<>();

  /** Returns this. */
  public <Q, A> Handlers on(Topic<Q, A> topic, Handler<Q, A> handler) {
    if (entries.putIfAbsent(topic.name(), new Entry<>(topic, handler)) != null) {
      throw new IllegalStateException("the topic " + topic.name() + " already has a handler");
    }
    return this;
  }

  /** As {@link #on}, for a request that needs no answer but that it has been done. */
  public <Q> Handlers run(Topic<Q, Nothing> topic, Consumer<Q> action) {
    return on(
        topic,
        request -> {
          action.accept(request);
          return Nothing.NOTHING;
        });
  }

  public boolean has(String topic) {
    return entries.containsKey(topic);
  }

  /** Spares the first requests the codec's first use of their types. */
  public void warmUp() {
    for (Entry<?, ?> entry : entries.values()) {
      RecordCodec.warmUp(entry.topic().request());
      RecordCodec.warmUp(entry.topic().answer());
    }
  }

  /** The answer, or a {@link ControlException} for whatever went wrong. */
  public byte[] answer(String topic, byte[] request) {
    Entry<?, ?> entry = entries.get(topic);
    if (entry == null) {
      throw new ControlException("the job does not know the request '" + topic + "'");
    }
    try {
      return entry.answer(request);
    } catch (IOException | RuntimeException | LinkageError failure) {
      throw new ControlException(ControlException.reasonOf(failure), failure);
    }
  }
}
