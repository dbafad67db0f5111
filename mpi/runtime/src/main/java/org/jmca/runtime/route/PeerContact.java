package org.jmca.runtime.route;

import org.jmca.spi.PeerId;

/**
 * What a rank of another job must be told before it can talk to a peer. None of it is secret, and
 * no swap changes it.
 *
 * @param control the address of the peer's control channel
 * @param jobKey its job's {@linkplain JobKeys public key}
 * @param survives whether its job goes on when it dies
 */
public record PeerContact(
    PeerId id, String host, String control, String jobKey, boolean survives) {}
