/**
 * The frameworks, instances and selections of one {@link org.jmca.base.Mca}. Private to this
 * bundle.
 *
 * <p>Opening, closing and replacing take its lifecycle lock. Selecting, closing a module and the
 * container's events take only monitors under which no other code runs, so a caller may hold locks
 * of its own.
 */
package org.jmca.base.lifecycle;
