package org.jmca.runtime.control;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Handlers by topic. */
final class Topics {
  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
  private final Set<String> forGuests = ConcurrentHashMap.newKeySet();

  void addForGuests(String topic, Handler handler) {
    add(topic, handler);
    forGuests.add(topic);
  }

  Message answerGuest(String topic, Message request) {
    if (!forGuests.contains(topic)) {
      throw new ControlException("another job may not make the request '" + topic + "'");
    }
    return answer(topic, request);
  }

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
