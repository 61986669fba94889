classdef N4mBox < handle
  % A value that function handles can share and change; they capture everything else by copy.
  properties
    value
  end
end
