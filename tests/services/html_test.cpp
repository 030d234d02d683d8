#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "services/formats/html.h"

namespace muster::testing {
namespace {

TEST(Markup, EscapesTextHoweverItGoesIn) {
  const std::string hostile = "<b a=\"'&";
  const Markup body = Markup::tags("<i title=\"{0}\">{0} {1}</i>", hostile, 2) + hostile +
                      html_table(hostile, {{hostile}, {Markup::tags("<br>")}});
  const std::string page = body.as_page(hostile);
  EXPECT_THAT(page, ::testing::Not(::testing::HasSubstr("<b ")));
  EXPECT_THAT(page, ::testing::HasSubstr("&#60;b a=&#34;&#39;&#38; 2</i>"));
  EXPECT_THAT(page, ::testing::HasSubstr("<td><br></td>"));
}

}  // namespace

}  // namespace muster::testing
