<?xml version="1.0"?>
<!-- A tail-dragger's masses and gear, as JSBSim wants them. The aircraft is invented, and has no wings to fly on. -->
<fdm_config name="bushplane" version="2.0" release="ALPHA">
  <metrics>
    <wingarea unit="FT2"> 180 </wingarea>
    <wingspan unit="FT"> 36 </wingspan>
    <chord unit="FT"> 5 </chord>
    <location name="AERORP" unit="IN"> <x> 80 </x> <y> 0 </y> <z> 20 </z> </location>
  </metrics>

  <mass_balance>
    <ixx unit="SLUG*FT2"> 800 </ixx>
    <iyy unit="SLUG*FT2"> 950 </iyy>
    <izz unit="SLUG*FT2"> 1550 </izz>
    <emptywt unit="LBS"> 1250 </emptywt>
    <location name="CG" unit="IN"> <x> 76 </x> <y> 0 </y> <z> 0 </z> </location>
    <pointmass name="PILOT">
      <weight unit="KG"> 85 </weight>
      <location unit="IN"> <x> 84 </x> <y> -9 </y> <z> -4 </z> </location>
    </pointmass>
  </mass_balance>

  <ground_reactions>
    <contact type="BOGEY" name="LEFT_MAIN">
      <location unit="IN"> <x> 58 </x> <y> -42 </y> <z> -56 </z> </location>
      <static_friction> 0.8 </static_friction>
      <dynamic_friction> 0.5 </dynamic_friction>
      <rolling_friction> 0.03 </rolling_friction>
      <spring_coeff unit="LBS/FT"> 1500 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 60 </damping_coeff>
      <damping_coeff_rebound unit="LBS/FT/SEC"> 120 </damping_coeff_rebound>
      <brake_group> LEFT </brake_group>
    </contact>
    <contact type="BOGEY" name="RIGHT_MAIN">
      <location unit="IN"> <x> 58 </x> <y> 42 </y> <z> -56 </z> </location>
      <static_friction> 0.8 </static_friction>
      <dynamic_friction> 0.5 </dynamic_friction>
      <rolling_friction> 0.03 </rolling_friction>
      <spring_coeff unit="LBS/FT"> 1500 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 60 </damping_coeff>
      <damping_coeff_rebound unit="LBS/FT/SEC"> 120 </damping_coeff_rebound>
      <brake_group> RIGHT </brake_group>
    </contact>
    <contact type="BOGEY" name="TAIL_WHEEL">
      <location unit="IN"> <x> 262 </x> <y> 0 </y> <z> -14 </z> </location>
      <static_friction> 0.8 </static_friction>
      <dynamic_friction> 0.5 </dynamic_friction>
      <rolling_friction> 0.03 </rolling_friction>
      <spring_coeff unit="LBS/FT"> 2000 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 100 </damping_coeff>
    </contact>
    <contact type="STRUCTURE" name="PROPELLER">
      <location unit="IN"> <x> 0 </x> <y> 0 </y> <z> -34 </z> </location>
      <dynamic_friction> 0.5 </dynamic_friction>
      <spring_coeff unit="LBS/FT"> 5000 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 200 </damping_coeff>
    </contact>
    <contact type="STRUCTURE" name="LEFT_TIP">
      <location unit="IN"> <x> 84 </x> <y> -216 </y> <z> 30 </z> </location>
      <dynamic_friction> 0.5 </dynamic_friction>
      <spring_coeff unit="LBS/FT"> 5000 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 200 </damping_coeff>
    </contact>
    <contact type="STRUCTURE" name="RIGHT_TIP">
      <location unit="IN"> <x> 84 </x> <y> 216 </y> <z> 30 </z> </location>
      <dynamic_friction> 0.5 </dynamic_friction>
      <spring_coeff unit="LBS/FT"> 5000 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 200 </damping_coeff>
    </contact>
    <contact type="STRUCTURE" name="FIN">
      <location unit="IN"> <x> 266 </x> <y> 0 </y> <z> 48 </z> </location>
      <dynamic_friction> 0.5 </dynamic_friction>
      <spring_coeff unit="LBS/FT"> 5000 </spring_coeff>
      <damping_coeff unit="LBS/FT/SEC"> 200 </damping_coeff>
    </contact>
  </ground_reactions>

  <propulsion>
    <tank type="FUEL">
      <location unit="IN"> <x> 88 </x> <y> 0 </y> <z> 24 </z> </location>
      <capacity unit="LBS"> 300 </capacity>
      <contents unit="LBS"> 120 </contents>
    </tank>
  </propulsion>

  <aerodynamics/>
</fdm_config>
