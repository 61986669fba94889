function owner = n4m_own(handle)
  % Keep a handle from n4m_mex, and release it when the last copy of `owner` goes.
  owner = struct('handle', handle, 'cleanup', onCleanup(@() n4m_mex('release', handle)));
end
