/**
 * The plm framework: what starts processes.
 *
 * <h2>Selection</h2>
 *
 * One component wins, by priority: once in each {@code jmca run} for its own machine, and on the
 * root of each spawn. A job with ranks elsewhere selects a second one, whose context names those
 * hosts. A list that the user gives always allows {@code local}. A query only looks at its context.
 * A rank opens the framework at its first spawn.
 *
 * <h2>A job of {@code jmca run}</h2>
 *
 * The launcher plans each rank's command, serves the ranks' links, carries their output and decides
 * when the job has failed. The module gives it the {@link org.jmca.spi.plm.RankProcesses}, and sees
 * that none outlives a launcher that is killed. One thread makes all calls but {@link
 * org.jmca.spi.plm.RankProcesses#stacks}.
 *
 * <h2>Other hosts</h2>
 *
 * <p>The module only runs one command on each. That command is the launcher's helper, which starts
 * the host's ranks through a plm of its own, and ends them when its standard input closes.
 *
 * <h2>A spawn</h2>
 *
 * The module starts a whole {@link org.jmca.spi.plm.SpawnedJob}, whose world connects to the
 * spawner's port in Init. That job must end if the spawner's process dies. Any thread may use the
 * result, also after Finalize, when the module has closed and its bundle can load no more classes.
 *
 * <h2>Swapping</h2>
 *
 * A spawned job keeps the module that started it, whose component drains until that job has ended.
 * Later spawns select afresh. A launcher keeps its module for the whole job.
 */
@Export
@Version("1.0.0")
package org.jmca.spi.plm;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
