/**
 * Collectives as the facades call them: argument checks, each communicator's choice of modules, the
 * calls in flight, and the switch to other modules at a point that the members agree on.
 *
 * <p>Every public method here takes the rank's lock itself, and so is called outside it.
 */
package org.jmca.runtime.coll;
