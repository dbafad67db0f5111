/**
 * The coll framework: collective operations, each written once as a {@link
 * org.jmca.spi.coll.Schedule} that the blocking, non-blocking and persistent forms all run.
 *
 * <h2>Selection</h2>
 *
 * Components are queried for each communicator, outside the rank's lock, no later than its first
 * collective. A query must not communicate or wait, and must give the same answer on every member.
 * Each function goes to the module of highest priority that {@linkplain
 * org.jmca.spi.coll.CollModule#provides provides} it. A module reads its parameters in the query: a
 * run-time write leads to a new query.
 *
 * <h2>Planning</h2>
 *
 * {@link org.jmca.spi.coll.CollModule#plan} runs under the lock, once for each call and for each
 * start of a persistent request. It appends steps to a schedule, moves no data, and should allocate
 * nothing. To decline a call, a module passes it to the next provider; a wrapper does the same,
 * with steps of its own before or after. Members must agree on who serves a call and how, so decide
 * only by what the standard makes equal among them: byte sizes are, but outside reductions counts
 * and types are not.
 *
 * <p>The arguments have been checked. A call in place has its input where the output has it. No
 * other input overlaps the output, with one exception: the output of a reduce-scatter in place is
 * the start of its input, and so must be written last.
 *
 * <h2>Running</h2>
 *
 * Steps run in order. Sends and receives only start, and have completed after the next {@link
 * org.jmca.spi.coll.Schedule#await}. All messages of one call have one negative tag that no other
 * call in flight has, so two ranks must send and receive their messages in the same order.
 *
 * <h2>Failures</h2>
 *
 * The runtime sends a {@link org.jmca.spi.coll.CallSignature} with every message, so an algorithm
 * need not care about either kind of failure:
 *
 * <ul>
 *   <li>A failed transfer, copy or reduction <i>fails</i> the call. Its other steps still run, but
 *       a send carries only the news, which fails its receiver's call in turn. Sends straight from
 *       the input stay whole.
 *   <li>A message of another call, a lack of scratch memory or a module's exception has the call
 *       <i>abandoned</i>. Its other steps are dropped, and the ranks that they name abandon it too.
 * </ul>
 *
 * <p>A lost rank or a revoked communicator <i>interrupts</i> the call. All its steps are dropped,
 * tasks too, and the modules of that communicator get no further call.
 *
 * <p>A task that moves data by itself does the same through the {@link org.jmca.spi.coll.Outcome}.
 *
 * <h2>Tasks</h2>
 *
 * A module that needs no messages adds a {@link org.jmca.spi.coll.Schedule.Task}, which is polled
 * under the lock and never waits. Whoever enables it to go on must ring this rank's {@link
 * org.jmca.spi.Doorbell}.
 *
 * <p>A long task works in stages: it says yes after each, and {@linkplain
 * org.jmca.spi.coll.Schedule.Task#repeats repeats} until the last. One that {@linkplain
 * org.jmca.spi.coll.Schedule.Task#awaitedRank names the rank} that it waits for takes part in the
 * search for deadlocks. It must then end a stage whenever it gets further, since ranks that stay in
 * one stage and name each other are taken to be stuck.
 *
 * <h2>Bound calls</h2>
 *
 * Planning costs more than a short call's own work, so a module may {@linkplain
 * org.jmca.spi.coll.CollModule#bind bind} a function. Each member decides alone whether a call goes
 * that way, so it must look to the others exactly as the planned call does.
 *
 * <h2>Agreement</h2>
 *
 * {@code agree} and {@code shrink} must end whoever dies, so they are no schedules. They go to the
 * module of highest priority that has an {@link org.jmca.spi.coll.Agreement}. Members may begin one
 * agreement with different versions of that module, so no swap may change its name or wire version.
 *
 * <h2>Teams</h2>
 *
 * In its query a module may ask for a {@linkplain org.jmca.spi.coll.CollContext#team team} of some
 * members, and build its calls from the team's collectives. Components are queried for a team as
 * for any communicator, and {@linkplain org.jmca.spi.coll.CollContext#isTeam can tell} that it is
 * one.
 *
 * <h2>Ownership</h2>
 *
 * The call is valid during {@code plan} only. The schedule, its {@link org.jmca.spi.coll.Data} and
 * its scratch memory belong to the runtime, which reuses them once the last step has run. A call's
 * scratch must stay within twice this rank's buffers plus {@link
 * org.jmca.spi.coll.Schedule#SPARE_BYTES}.
 *
 * <h2>Swapping</h2>
 *
 * Members agree on a point in each communicator's sequence of collectives. Calls before it use the
 * old modules, which close when the last of them has completed; calls after it use new ones. No
 * state is handed over.
 */
@Export
@Version("1.1.0")
package org.jmca.spi.coll;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
