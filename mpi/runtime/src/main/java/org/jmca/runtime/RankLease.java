package org.jmca.runtime;

/**
 * One use of a rank.
 *
 * @param release ends the use, and is run once. A rank that nothing else holds finalizes then.
 */
public record RankLease(Rank rank, Runnable release) {}
