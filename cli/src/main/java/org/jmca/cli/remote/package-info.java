/**
 * The launcher's side of a job's other hosts, and what it says to its helper on each.
 *
 * <pre>
 * launcher                            helper
 *    | --- Setup ---------------------&gt; |
 *    | &lt;-- Ready ---------------------- |  its name and its cores, for the mapping
 *    | --- Prepare -------------------&gt; |
 *    | &lt;-- Prepared or Refused -------- |
 *    | --- Start, for each rank ------&gt; |
 *    | &lt;-- Started, streams, Exited --- |
 *    | --- Finish --------------------&gt; |
 * </pre>
 */
package org.jmca.cli.remote;
