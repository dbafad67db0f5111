/**
 * One rank's frameworks, instances and selections. Private to this bundle.
 *
 * <p>Opening, closing and replacing take the rank's lifecycle lock. Selecting, closing a module and
 * the container's events take only monitors under which no other code runs, so a caller may hold
 * locks of its own.
 */
package org.jmca.base.rank;
