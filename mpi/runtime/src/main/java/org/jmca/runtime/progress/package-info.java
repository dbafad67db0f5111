/** The rank's lock, its waiting loop, its doorbell and its service thread. */
package org.jmca.runtime.progress;
