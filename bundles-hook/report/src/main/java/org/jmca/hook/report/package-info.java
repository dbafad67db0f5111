/**
 * The page of {@code jmca run --report}.
 *
 * <p>With {@code mpi_report} set, each rank keeps one {@code RankReport} in the job's folder. It
 * replaces the file now and then, when it fails, and in Finalize. No rank needs another for that,
 * so the launcher can make a page of whatever it finds once the job has ended, in whichever way.
 */
package org.jmca.hook.report;
