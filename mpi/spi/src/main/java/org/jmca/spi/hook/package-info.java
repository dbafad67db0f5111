/**
 * The hook framework: what watches a rank, and takes no part in its messages.
 *
 * <h2>Selection</h2>
 *
 * Every module on offer is used. A job pays for hooks only when it needs one: while all of them are
 * {@linkplain org.jmca.base.McaComponent#onDemand on demand} and the user has set nothing of this
 * framework's, it stays closed until a wait has become long, main has returned without Finalize, or
 * a tool or another rank's hook asks something. Otherwise it opens in Init.
 *
 * <h2>Calls</h2>
 *
 * A query starts nothing, since its module may never be used. It {@linkplain
 * org.jmca.spi.hook.HookContext#serve names} the requests that it will answer. Then come {@link
 * org.jmca.spi.hook.HookModule#start}, any other calls, and the closing of the module's scope. A
 * module that starts late is told of a long wait that still lasts, and of a main that has returned.
 *
 * <p>Only {@link org.jmca.spi.hook.HookModule#onLongWait} runs under the rank's lock. The others
 * come on any thread, and may overlap each other and the closing. A request may come before {@code
 * start}. What an event throws is a warning, and the job goes on.
 *
 * <h2>Seeing the rank</h2>
 *
 * A module reads the rank through a {@link org.jmca.spi.hook.WaitView} and its {@link
 * org.jmca.spi.hook.Figures}, and {@linkplain org.jmca.spi.hook.HookContext#ask asks} the modules
 * of the same name and wire version on other ranks over the control channel, which needs no
 * transport. Its threads have names that begin with {@code jmca-}, or they count as the program's.
 *
 * <h2>Swapping</h2>
 *
 * Any change of this framework gives every rank new modules of all hooks, which start once every
 * rank has closed its old ones. Nothing is handed over: whatever a hook needs to go on, the runtime
 * keeps. Messages do not pause. The last hook may be stopped.
 */
@Export
@Version("1.0.0")
package org.jmca.spi.hook;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
