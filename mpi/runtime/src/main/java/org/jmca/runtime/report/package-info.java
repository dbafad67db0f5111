/**
 * What a rank leaves for {@code jmca run --report}.
 *
 * <p>With {@code mpi_report} set, a rank times its calls and keeps one {@link
 * org.jmca.runtime.report.RankReport} in the job's folder. It replaces the file now and then, when
 * it fails, and in Finalize. No rank needs another for that, so the launcher can make a page of
 * whatever it finds once the job has ended, in whichever way.
 */
package org.jmca.runtime.report;
