/**
 * What a rank does when a peer dies or a communicator is revoked.
 *
 * <p>A {@code FailureDetector} finds the dead, and tells {@code LostPeers}. {@code Faults} knows
 * what that means for each call, and {@code FaultResponse} ends the calls that are under way. Until
 * the first fault none of it is on the path of a message.
 */
package org.jmca.runtime.fault;
