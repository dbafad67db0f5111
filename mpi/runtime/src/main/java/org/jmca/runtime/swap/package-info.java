/**
 * Changes the components of a running job, for {@code jmca ctl} and for a container's own commands.
 *
 * <p>An {@code Order} goes to the first living rank, whose {@code Coordinator} runs one numbered
 * change at a time, in rounds over the control channel. Each rank's {@code Participant} takes part:
 *
 * <ol>
 *   <li><b>Prepare.</b> A {@code Change} installs the jar and opens the new component on standby.
 *   <li><b>Steps.</b> The {@code JobSwap} that the framework's {@code JobSwapRule} gives makes the
 *       new modules, brings the traffic to rest, and tries whatever can fail. A refusal by any rank
 *       ends the steps.
 *   <li><b>Commit or abort.</b> Traffic goes on. This round is repeated until every rank has had
 *       it.
 *   <li><b>Finish.</b> The modules that lost close, now that no rank uses them.
 * </ol>
 *
 * <p>If a rank dies, the change is aborted and ordered again, unless it was committed. If that rank
 * was the coordinator, the next first asks all how far it had come, and ends it one way or the
 * other.
 *
 * <p>A container's command is a change like any other, except that it alters the components of one
 * rank only and is not refused for leaving a gap. What needs the missing component then waits.
 *
 * <p>Nothing here runs under the rank's lock unless it says so, and nothing needs the program to
 * make an MPI call.
 */
package org.jmca.runtime.swap;
