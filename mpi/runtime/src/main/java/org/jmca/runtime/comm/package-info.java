/**
 * Communicators as both API facades use them: groups, creation, topologies and freeing.
 *
 * <p>Every method checks its arguments and throws {@link org.jmca.spi.MpiError}. Call none under
 * the rank's lock.
 *
 * <h2>Ids</h2>
 *
 * One member draws a new communicator's id from a sequence that no other rank of its job uses, and
 * tells the others. So nothing is negotiated, threads may create communicators at once, and a freed
 * communicator leaves nothing behind. Ids are positive; the complement of an id names the side
 * channel on which two of that communicator's members, as leaders, introduce their groups.
 */
package org.jmca.runtime.comm;
