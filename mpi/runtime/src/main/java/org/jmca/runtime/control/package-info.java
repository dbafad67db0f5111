/**
 * The control channel: requests and replies between the ranks of a job, and from {@code jmca ctl}.
 * It uses no btl, and asks the ptl only for a peer's address, once.
 *
 * <p>A request is a record, of the type that its {@link org.jmca.runtime.control.Topic} names. Its
 * handler runs on a thread of the channel, outside the rank's lock, and may block or make requests
 * of its own. A connection carries one request at a time; it is made on first use and kept for the
 * next.
 *
 * <p>Ranks talk over TCP, on loopback unless the job spans hosts, and each end proves that it knows
 * the job's secret. The first rank of each host, or in a job that survives failures every rank,
 * also takes tools' requests, on a Unix socket in the job's owner-only folder.
 */
package org.jmca.runtime.control;
