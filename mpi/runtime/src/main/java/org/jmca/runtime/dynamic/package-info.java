/**
 * Dynamic processes: ports, the name service and spawning.
 *
 * <p>A port only brings two roots together. They admit each other, and their groups then make an
 * intercommunicator in the usual way. A spawned job is a {@code jmca run} of its own, started by
 * the root, whose world connects to a port of that root during Init.
 */
package org.jmca.runtime.dynamic;
