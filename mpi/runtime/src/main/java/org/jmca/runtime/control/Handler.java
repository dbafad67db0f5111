package org.jmca.runtime.control;

import java.io.IOException;

/** Answers the requests of one topic, several at once if they come so. */
@FunctionalInterface
public interface Handler {
  /** Whatever it throws reaches the caller as a refusal, with the exception's message. */
  Message answer(Message request) throws IOException;
}
