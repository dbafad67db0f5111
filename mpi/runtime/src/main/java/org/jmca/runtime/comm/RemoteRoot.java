package org.jmca.runtime.comm;

/**
 * The root of another group, which has admitted this rank and is about to talk to it.
 *
 * @param peer its index in the table of peers
 * @param bridge an id that only these two use
 */
public record RemoteRoot(int peer, long bridge) {}
