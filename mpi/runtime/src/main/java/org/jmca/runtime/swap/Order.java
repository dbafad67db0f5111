package org.jmca.runtime.swap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import org.jmca.base.container.Change;

/**
 * A change that somebody wants.
 *
 * @param subject a jar's path, a component such as {@code btl/sm}, or a parameter
 * @param content the jar, the parameter's value, or what the container has done
 * @param origin the rank that was asked
 */
@SuppressWarnings("ArrayRecordComponent") // Orders are never compared.
record Order(Verb verb, String subject, byte[] content, int origin) {
  enum Verb {
    INSTALL,
    UPDATE,
    ROLLBACK,
    UNINSTALL,
    STOP,
    START,
    SET,
    BUNDLE_STOPPED,
    BUNDLE_STARTED
  }

  static Order of(Verb verb, String subject, String text, int origin) {
    return new Order(verb, subject, text.getBytes(UTF_8), origin);
  }

  void prepare(Change change) {
    switch (verb) {
      case INSTALL, UPDATE -> change.prepareJar(subject, content, verb == Verb.UPDATE);
      case ROLLBACK -> change.prepareRollback(subject);
      case UNINSTALL -> change.prepareUninstall(subject);
      case STOP -> change.prepareStop(subject);
      case START -> change.prepareStart(subject);
      case SET -> change.prepareSet(subject, text());
      case BUNDLE_STOPPED, BUNDLE_STARTED -> change.prepareForced(subject, text());
    }
  }

  String text() {
    return new String(content, UTF_8);
  }

  /** Whether it follows a container's command, which has to be obeyed. */
  boolean isForced() {
    return verb == Verb.BUNDLE_STOPPED || verb == Verb.BUNDLE_STARTED;
  }

  @Override
  public String toString() {
    String command = verb.name().toLowerCase(Locale.ROOT) + " " + subject;
    return isForced() ? text() : verb == Verb.SET ? command + " " + text() : command;
  }
}
