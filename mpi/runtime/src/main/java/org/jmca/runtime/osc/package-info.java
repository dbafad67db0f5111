/**
 * One rank's windows: their selection, epochs and checks. The data moves in osc modules.
 *
 * <p>Every public method takes the rank's lock itself, unless it says otherwise. A thread that is
 * blocked in a window's call waits on a {@link org.jmca.runtime.osc.WindowWait}.
 */
package org.jmca.runtime.osc;
