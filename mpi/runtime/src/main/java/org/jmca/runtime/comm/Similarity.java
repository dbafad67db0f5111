package org.jmca.runtime.comm;

/** How alike two groups or communicators are, from most to least. */
public enum Similarity {
  /** One communicator, or groups with the same members in the same order. */
  IDENT,
  /** Two communicators with the same members in the same order. */
  CONGRUENT,
  /** The same members in another order. */
  SIMILAR,
  UNEQUAL
}
