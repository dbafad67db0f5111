/**
 * One rank, as the API facades use it. Programs and components do not.
 *
 * <p>Internal, with all packages below it: they may change in any release.
 */
package org.jmca.runtime;
