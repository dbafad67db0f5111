/**
 * The ties between this rank and ranks of other jobs, however they met.
 *
 * <p>A rank admits a guest when it is given that guest's contact. From then on the two jobs share a
 * secret, and the guest may use the transports and those topics of the control channel that are
 * served to guests. Its card is fetched from the guest itself.
 *
 * <p>A guest is held while some communicator has it. If a held guest dies, this rank fails, or in a
 * job that survives failures declares it lost. Jobs have no common fence, so Finalize takes leave
 * of each guest in turn.
 *
 * <p>When neither holds the other, two ranks part: each frees all that it keeps for the other but
 * its contact. That goes too once enough later guests have parted.
 */
package org.jmca.runtime.joined;
