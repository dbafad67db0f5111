/**
 * Dynamic processes: ports, the name service and spawning.
 *
 * <p>A port only brings two roots together. They admit each other, and their groups then make an
 * intercommunicator in the usual way. The root has a plm start a spawned job, whose world connects
 * to a port of that root during Init.
 */
package org.jmca.runtime.dynamic;
