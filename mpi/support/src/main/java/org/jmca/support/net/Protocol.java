package org.jmca.support.net;

/**
 * What is spoken on a kind of connection.
 *
 * @param name with its version. Both ends must have the same
 * @param proof how the caller shows that it knows the secret
 */
public record Protocol(String name, Proof proof) {
  /** See {@link Handshake}. */
  public enum Proof {
    /**
     * Each end answers the other's challenge, and the secret never travels. If the connection
     * leaves the host, all that follows is encrypted.
     */
    CHALLENGE,

    /** As {@link #CHALLENGE}, but this end does not ask for encryption. */
    CHALLENGE_ONLY,
    /**
     * The caller shows the secret, which is only for sockets that never leave the host. It spares a
     * new JVM the 50 ms that the JDK's cryptography takes to start.
     */
    SECRET
  }
}
