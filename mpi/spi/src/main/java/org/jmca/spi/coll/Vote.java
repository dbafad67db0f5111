package org.jmca.spi.coll;

import java.util.BitSet;

/**
 * What a member brings to an {@link Agreement}, and what they all decide. Nobody changes the sets.
 *
 * @param flags of the decision, the AND of those of the members that have not failed
 * @param token of the decision, that of one such member
 * @param failed ranks. The decision has all that any vote has, and all members that gave none
 * @param acknowledged of the decision, the ranks that every member has which has not failed
 */
public record Vote(long flags, long token, BitSet failed, BitSet acknowledged) {}
