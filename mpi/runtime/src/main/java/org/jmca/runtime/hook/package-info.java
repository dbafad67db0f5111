/**
 * A rank's hooks, which open when they are first needed, and the views that they have of the rank.
 */
package org.jmca.runtime.hook;
