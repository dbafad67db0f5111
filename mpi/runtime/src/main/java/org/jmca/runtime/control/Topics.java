package org.jmca.runtime.control;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Handlers by topic. */
final class Topics {
  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();

  void add(String topic, Handler handler) {
    if (handlers.putIfAbsent(topic, handler) != null) {
      throw new IllegalStateException("the topic " + topic + " already has a handler");
    }
  }

  /** The answer, or a {@link ControlException} for whatever went wrong. */
  Message answer(String topic, Message request) {
    Handler handler = handlers.get(topic);
    if (handler == null) {
      throw new ControlException("the job does not know the request '" + topic + "'");
    }
    try {
      return handler.answer(request);
    } catch (IOException | RuntimeException | LinkageError failure) {
      throw new ControlException(ControlException.reasonOf(failure), failure);
    }
  }
}
